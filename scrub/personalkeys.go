package scrub

// The names of personal keys are written as those in keynames.go are.
const (
	personNames = `first name, last name, full name, given name, family name, middle name, maiden name, birth name, sur name, fore name,
		nick name, legal name, real name, preferred name, christian name, married name, second name, other name, former name, known as,
		^fname, ^lname, ^mname, first nm, last nm, name first, name last, name given, name family, name full, name middle, patronymic, middle initial,
		person name, customer name, contact name, patient name, recipient name, sender name, receiver name, holder name, owner name,
		author name, member name, employee name, student name, guest name, passenger name, traveler name, traveller name, payer name,
		payee name, beneficiary name, applicant name, candidate name, buyer name, seller name, driver first name, child name, spouse name,
		mother name, mothers name, mother's name, father name, fathers name, father's name, guardian name, doctor name, attendee name,
		billing name, shipping name, ship name, delivery name, card name, signer name, signatory name, insured name, subscriber name,
		assignee name, invitee name, visitor name, player name, name on card, name on account, next of kin, emergency contact,
		account holder, card holder, policy holder, account owner,
		vorname, nachname, familienname, geburtsname, mädchenname, rufname, spitzname, vollständiger name, kundenname, anzeigename, kontoinhaber, karteninhaber,
		prénom, prenom, nom de famille, nom famille, nom complet, nom de naissance, nom de jeune fille, nom d'usage, surnom, titulaire, titulaire du compte,
		apellido, apellido paterno, apellido materno, nombre completo, nombre de pila, primer nombre, segundo nombre, apodo, ^titular, titular de la cuenta,
		sobrenome, apelido, nome completo, primeiro nome, último nome, ultimo nome, nome próprio, nome da mãe, nome mae, cognome, intestatario, nominativo,
		voornaam, achternaam, volledige naam, roepnaam, rekeninghouder, förnamn, fornamn, efternamn, fornavn, etternavn, efternavn, etunimi, sukunimi,
		^imię, ^imie, nazwisko, jméno, jmeno, příjmení, prijmeni, priezvisko, vezetéknév, keresztnév, prenume, prezime, soyad, soyadı, soyadi, ad soyad, ^isim,
		nama lengkap, nama depan, nama belakang, họ tên, họ và tên, ^ho ten, familiya, фамилия, отчество, ^фио, полное имя, прізвище, по батькові, ^піб,
		επώνυμο, ονοματεπώνυμο, שם פרטי, שם משפחה, שם מלא, الاسم الأول, الاسم الكامل, اسم العائلة, نام خانوادگی, उपनाम, पूरा नाम, นามสกุล,
		姓名, 氏名, ^姓, ^名, 名字, 姓氏, 苗字, お名前, フリガナ, ふりがな, 昵称, 暱稱, 收件人, 收货人, 联系人, 持卡人, 名義, ニックネーム, 성명, 닉네임, 예금주, 수령인,
		^city, cities, ^town, suburb, locality, village, municipality, ^county, neighborhood, neighbourhood, hometown, birth place, place of birth,
		^ort, wohnort, geburtsort, ^stadt, ^ville, ^commune, lieu de naissance, ciudad, localidad, municipio, município, población, poblacion, ^colonia, barrio,
		cidade, bairro, città, ^citta, ^comune, località, woonplaats, ^plaats, ^stad, postort, poststed, kaupunki, miasto, miejscowość, miejscowosc, město, ^mesto,
		város, oraș, ^oras, şehir, sehir, ^ilçe, ^kota, thành phố, ^город, ^gorod, ^місто, πόλη, ^עיר, المدينة, ^शहर, 城市, 市区町村, ^도시,
		city name, town name`
	userNames = `user name, login name, login id, logon name, screen name, user login, user handle, twitter handle, gamer tag, sam account name, user principal name, ^upn, ^uname,
		benutzername, nutzername, anmeldename, nom d'utilisateur, nom utilisateur, ^pseudo, nombre de usuario, nombre usuario, nome de usuário, nome de usuario,
		nome usuario, nome de utilizador, nome utente, gebruikersnaam, användarnamn, brukernavn, brugernavn, käyttäjätunnus, nazwa użytkownika,
		kullanıcı adı, kullanici adi, nama pengguna, tên đăng nhập, имя пользователя, ^логин, ^логін, اسم المستخدم, שם משתמש,
		用户名, 用戶名, 使用者名稱, ユーザー名, ユーザ名, 사용자명, 사용자 이름, 아이디`
	accountNames = `^login, ^handle, ^user, ^nick, ^usuario, ^usuário, ^benutzer, ^utilisateur, ^identifiant, ^utente, ^gebruiker, ^пользователь, 账号, 帳號`
	nameNames    = `^name, ^nom, ^nombre, ^nome, ^naam, ^namn, ^navn, ^nimi, ^nume, ^név, ^nama, ^ad, ^adı, ^tên, ^имя, ^ім'я, ^όνομα, ^שם, الاسم, ^اسم, ^نام, ^नाम, ^ชื่อ, ^名前, ^이름,
		^first, ^last, ^given, ^family, ^owner, ^author, ^customer, ^recipient, ^sender, ^patient, ^guest, ^passenger, ^contact, ^assignee, ^payee, ^payer,
		^beneficiary, ^holder, ^employee, ^student, ^member, ^applicant, ^person, ^spouse, ^buyer, ^attendee, ^alias, ^cn, created by, updated by, signed by`
	streetNames = `^street, street name, address line, ^line1, ^line2, line 1, line 2, ship to, bill to, deliver to, residence, domicile, thoroughfare,
		adresse, anschrift, straße, strasse, ^rue, ^voie, dirección, direccion, domicilio, ^calle, endereço, endereco, morada, logradouro, ^rua, indirizzo,
		^adres, ^adresi, ^adresa, ^adress, gatuadress, straat, straatnaam, osoite, ulica, ^ulice, lakcím, ^utca, strada, sokak, mahalle, alamat, địa chỉ, dia chi,
		^адрес, ^адреса, адрес доставки, улица, вулиця, διεύθυνση, כתובת, العنوان, آدرس, ^पता, ที่อยู่, 地址, 住址, 街道, 住所, 番地, 주소`
	numberNames = `phone, phone no, telephone, ^tel, ^fax, msisdn, whatsapp, landline, mobile number, mobile no, cell number, contact number, contact no, caller id,
		telefon, téléphone, teléfono, telefono, telefone, telefoon, telefonnummer, telefoonnummer, rufnummer, handynummer, mobilnummer, móvil, ^movil, celular, cellulare,
		telemóvel, puhelin, puhelinnumero, numer telefonu, telepon, điện thoại, телефон, телефона, τηλέφωνο, טלפון, الهاتف, هاتف, الجوال, फ़ोन, फोन, โทรศัพท์,
		电话, 電話, 手机, 手機, 手机号, 手机号码, 电话号码, 電話番号, 電話號碼, 携帯番号, 전화, 전화번호, 휴대폰, 연락처,
		post code, postal code, ^postal, zip code, ^zip, eircode, ssn last, taxpayer number, id no, street number, street no, house number, house no, building number, flat number, apartment, ^apt, po box,
		^plz, postleitzahl, hausnummer, code postal, código postal, codigo postal, ^cep, huisnummer, postnummer, postinumero, kod pocztowy, ^psč, posta kodu, kode pos,
		почтовый индекс, 邮编, 邮政编码, 郵遞區號, 郵便番号, 우편번호,
		date of birth, birth date, birth day, birth year, year of birth, birth dt, ^birth, ^dob, d o b, ^bday, ^born, born on, born at,
		geburtsdatum, geburtstag, geboren, naissance, nacimiento, nascimento, nascita, geboortedatum, födelsedatum, fødselsdato, syntymäaika, urodzenia, narození,
		születési dátum, data nașterii, doğum tarihi, dogum tarihi, tanggal lahir, ngày sinh, рождения, народження, γέννησης, תאריך לידה, تاريخ الميلاد, जन्म तिथि, วันเกิด,
		生日, 出生日期, 生年月日, 誕生日, 생년월일, 생일,
		passport, national id, national identity, national identifier, national insurance, national number, ^nino, ni number, nhs number, ^ssn, social security, social insurance,
		tax id, tax number, tax no, tax code, tax identifier, tax identification, tax file number, tax reference, taxpayer id, ^itin, ^ein, ^tfn, ^utr, vat number, vat id, vat no,
		license number, licence number, license no, licence no, license id, licence id, driver license, drivers license, driver's license, driver licence, drivers licence,
		driver's licence, driving license, driving licence, dl number, license plate, licence plate, number plate, plate number,
		id number, id card, identity card, identity number, identification number, document number, government id, gov id, citizen id, personal id, personal number, resident id,
		medicare, medical record number, ^mrn, insurance number, policy number, ^iban, account number, bank account, sort code, routing number, card number,
		aadhaar, aadhar, pan number, pan card, ^nric, ^hkid, ^bsn, ^pesel, ^nip, ^dni, ^nie, ^nif, ^cpf, ^cnpj, ^curp, ^rut, ^cuit, ^cuil, ^cnp, ^nir, ^nik, ^npwp, ^oib, cédula, cedula,
		steuernummer, steuer id, ausweisnummer, personalausweis, reisepass, passnummer, führerschein, führerscheinnummer, versicherungsnummer, kontonummer,
		passeport, sécurité sociale, securite sociale, numéro fiscal, numero fiscal, permis de conduire, pasaporte, passaporte, passaporto, codice fiscale, partita iva,
		paspoort, paspoortnummer, burgerservicenummer, personnummer, fødselsnummer, henkilötunnus, rodné číslo, kimlik, ^tckn,
		паспорт, паспорта, ^инн, снилс, 身份证, 身份证号, 身份证号码, 身分證, 护照, 护照号, 护照号码, 旅券番号, マイナンバー, 주민등록번호, 여권번호,
		latitude, longitude, ^lat, ^lng, ^lon, lat lng, lat lon, lat long, lng lat, breitengrad, längengrad, latitud, longitud, latitudine, longitudine,
		широта, долгота, 纬度, 经度, 緯度, 経度, 위도, 경도`
	shortNumberNames   = `^mobile, ^vat, ^cell, ^mobil, ^handy, ^portable, ^gsm, ^tin, ^sin, ^pan, ^rfc, ^rg, ^cp, ^cap, ^licence, ^license, ^plate, ^индекс`
	positionNames      = `^long, ^position, ^location, ^coord, ^coordinate, ^geo, geolocation, geo point, ^gps, ^center, ^centre, ^origin, ^destination, ^ll`
	rejectedNames      = `rejected value, attempted value, invalid value, original value, input value, string value, provided value, offending value, _original`
	personalQualifiers = `number, num, no, nr, code, value, text, raw, new, old, current, previous, primary, secondary, home, work, input, entered, provided,
		kana, kanji, local, latin, en, formatted, full, normalized, masked, e164, iso, deg, digits, of birth, at birth, region, state, province, district, billing, shipping, delivery,
		cliente, client, usuario, titular, contacto, contato, paciente, patient, destinatario, destinataire, envio, envío, entrega, livraison, facturation,
		facturacion, cobranca, spedizione, fatturazione, residenza, residencial, de, del, do, di, du, is, was, ist, est, es, は, 是, 为`
)

var (
	// machineWords come before "name" where it is not a person's.
	machineWords = words(`server host network
		file class operation event queue component module package function method type field column table tag route page step job task product item plan
		project app application service model schema database db collection bucket index key attribute property prop variable param parameter error
		exception browser os device font theme icon template action state store feature flag experiment channel topic role group category brand
		company organization org team workspace repo branch domain folder directory sheet screen view layer plugin extension chunk bundle script asset
		region zone timezone time currency country language locale metric span transaction test suite window timer element node process thread
		resource provider carrier course report form tab menu section widget display short long rule policy constraint query mutation cache cookie header`)
	// validatorWords near a bare "value" show that it is what a validator refused.
	validatorWords = words("path loc param property constraints label msg expected options _errors validator validation validatorkey")
	// nameParticles are the lower-case words within names and addresses.
	nameParticles = words("van von der den de del della di da das do dos du des la le las los el al bin ibn ter ten am an im zu y e upon sur rue")
)
